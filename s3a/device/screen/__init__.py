"""Windows, fonts and drawing."""
