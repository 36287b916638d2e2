#pragma once

// Reverses up to 1024 characters in place.
void reverseOnDevice(char *text, int length);
