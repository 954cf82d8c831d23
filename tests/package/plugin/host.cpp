extern "C" int use_hashlight(const char* folder);

int main(int argc, char** argv) { return argc == 2 && use_hashlight(argv[1]) == 1 ? 0 : 1; }
