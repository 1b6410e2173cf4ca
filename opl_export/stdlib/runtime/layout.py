"""How an object lies in the heap, for the compiler and for the library.

It starts with its size, or 0 if it is above SMALL; the lowest bit of that is the collector's mark.
Then come a byte for its class, a byte for how many of its fields may be addresses, and the fields.
An array or a text has its length as its first field; a text goes on as one of OPL's strings.
"""

MARK = 1
SMALL = 200
TAG = 2
TRACED = 3
FIELDS = 4
ITEMS = 6
ARRAY = 127
"""In place of a number of fields: all its items may be addresses."""
INT = 1
FLOAT = 2
STR = 3
MOST_TAGS = 255
LOWEST_ADDRESS = 4096
SMALL_INTS = 16000
LARGEST = 32000
