// What an instance is. item.py has the same numbers.
const float IMAGE = 0.0, GLYPH = 1.0, BOX = 2.0, ARC = 3.0, TRIANGLE = 4.0;
