#pragma once

// GLEW must come before any other OpenGL header.
#include <GL/glew.h>

#include <GLFW/glfw3.h>
