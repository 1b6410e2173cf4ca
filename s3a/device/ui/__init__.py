"""OPL's own user interface: dialogs, menus, alerts, messages, line editing and the status window.

Positions, sizes and key handling were measured on the ROMs; tools/compare_ui compares with them.
"""
