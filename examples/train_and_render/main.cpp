// Trains a model of a scene, and renders it from one of the scene's cameras.
#include <hashlight/testbed.h>
#include <hashlight/view_files.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: train_and_render SCENE STEPS PICTURE.png\n";
    return 2;
  }
  try {
    hashlight::TestbedSetup setup;
    setup.scene = std::make_shared<hashlight::Scene>(hashlight::load_scene(argv[1]));
    hashlight::Testbed testbed(setup);

    testbed.set_budget({.steps = std::stoi(argv[2])});
    for (bool more = true; more;) {
      more = testbed.train(1.0);  // Comes back about once a second.
      std::cout << "step " << testbed.stats().step << '\n';
    }

    const hashlight::Picture picture = testbed.render(testbed.home_view());
    hashlight::save_picture(argv[3], picture, hashlight::Vec3{1, 1, 1});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
