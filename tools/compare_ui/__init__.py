"""Uses of dialogs, menus and the rest, run on our machine and on the ROMs."""
