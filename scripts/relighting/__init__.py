"""The parts of scripts/relighting-benchmark."""
