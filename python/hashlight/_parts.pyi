"""The parts of the engines that can be used alone."""
