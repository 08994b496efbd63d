"""Writes PNG files, from the format's specification."""
import struct
import zlib


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(rows, bits=8, colour=0, more=b"", size=None):
    """A pixel is a tuple with a value for each channel, or one value for them all."""
    channels = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour]

    def line(row):
        digits = "".join(f"{value:0{bits}b}" for pixel in row
                         for value in (pixel if isinstance(pixel, tuple) else (pixel,) * channels))
        return b"\0" + bytes(int(digits[at:at + 8].ljust(8, "0"), 2) for at in range(0, len(digits), 8))
    header = struct.pack(">IIBBBBB", *(size or (len(rows[0]), len(rows))), bits, colour, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + more
            + chunk(b"IDAT", zlib.compress(b"".join(map(line, rows)))) + chunk(b"IEND", b""))
