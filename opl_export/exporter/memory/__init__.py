"""Where lists and objects live on the device."""
