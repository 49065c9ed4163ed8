"""The library functions and methods that the engine works out itself. Data under rules/ gives them their names."""
