-- MAME runs this before it starts the machine. In a window, it would wait for a key at a warning
-- that the Siena's and the 3c's link is not emulated, and it has no option against that. But it
-- shows no warning if the option `video` is "none", and by now it has opened its window.

emu.register_before_load_settings(function()
  manager.options.entries.video:value("none")
end)
