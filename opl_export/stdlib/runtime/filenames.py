"""What a script's file is called on the device, where a name has 8 characters and then 3."""

_LETTERS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_-"
_OUR_EXTENSIONS = ".CTL.DAT.FON.ICN.LOG.OPO.PIC.TUN."  # of an app's own files, in the same folder


def device_name(path: str) -> str:
    """In capitals. A name that does not fit keeps its start, and gets a checksum of the whole."""
    path = path.upper()
    if path[3:5] == "::":  # the machine's own full name
        return path
    if path[:2] == "./":
        path = path[2:]
    stem = extension = ""
    checksum, has_dot = 0, False
    for letter in path:
        code = _LETTERS.find(letter)
        checksum = (checksum * 41 + code + 1) % 46649
        if letter == "/":
            stem = extension = ""
            has_dot = False
        elif letter == ".":
            extension = ""
            has_dot = True
        elif code >= 0 and has_dot:
            extension += letter
        elif code >= 0:
            stem += letter
    if extension:
        extension = "." + extension[:3]
    is_ours = extension != "" and extension + "." in _OUR_EXTENSIONS
    if stem and stem[:8] + extension == path and not is_ours:
        return path
    digits = _LETTERS[checksum // 1296] + _LETTERS[checksum // 36 % 36] + _LETTERS[checksum % 36]
    return stem[:4] + "~" + digits + extension
