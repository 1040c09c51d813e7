"""Writes the binary files of the readers' tests. Run it in this folder.

It needs NumPy, Pillow, tifffile and imagecodecs.
"""

import struct
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

grey = np.array([[0, 10, 20], [30, 40, 250]], dtype=np.uint8)
deep = grey.astype(np.uint16) * 200

np.save("u1.npy", grey)
np.save("f2.npy", grey.astype(np.float16))
np.save("big-endian.npy", grey.astype(">f4"))
np.save("fortran.npy", np.asfortranarray(grey.astype(np.int64)))
np.save("fortran-volume.npy", np.asfortranarray(np.arange(24, dtype=np.int16).reshape(2, 3, 4)))
np.save("objects.npy", np.array([1, None], dtype=object))

Image.fromarray(grey).save("grey.png")
Image.fromarray(grey).convert("RGB").save("rgb.png")
Image.fromarray(grey).convert("P").save("palette.png", optimize=True)
Image.fromarray(deep).save("deep.png")
Image.fromarray(np.stack([0 * grey, grey], axis=-1)).save("transparent.png")
Image.fromarray(np.full((8, 16), 100, dtype=np.uint8)).save("flat.jpg", quality=100)
Image.fromarray(grey).convert("RGB").resize((24, 16)).save("progressive.jpg", progressive=True)
Image.fromarray(deep).save("deep.tif", compression="tiff_lzw")
Image.fromarray(grey.astype(np.float32) / 4).save("float.tif")
Image.fromarray(grey).save("pages.tif", save_all=True, append_images=[Image.fromarray(grey + 1)])


def tiff(name, array, photometric="minisblack", **options):
    tifffile.imwrite(f"{name}.tif", array, photometric=photometric, software="", **options)


def plain(name, array, photometric="minisblack", **options):
    """Write a TIFF with no description of tifffile's."""
    tiff(name, array, photometric, metadata=None, **options)


def series(name, *parts, **options):
    with tifffile.TiffWriter(f"{name}.tif", **options) as writer:
        for array, own in parts:
            writer.write(array, **{"photometric": "minisblack", "software": "", **own})


def count(*shape, dtype=np.uint8):
    """Return 0, 1, 2... in the given shape, so that any misplaced pixel shows."""
    return np.arange(np.prod(shape)).reshape(shape).astype(dtype)


def low_png(name, array, bits):
    """Write a grey PNG of 2 or 4 bits, as Pillow cannot."""

    def chunk(data):
        return struct.pack(">I", len(data) - 4) + data + struct.pack(">I", zlib.crc32(data))

    rows = (np.packbits(np.unpackbits(row[:, None], axis=1)[:, -bits:]) for row in array)
    pixels = zlib.compress(b"".join(b"\0" + row.tobytes() for row in rows))
    header = b"IHDR" + struct.pack(">IIB4x", *array.shape[::-1], bits)
    chunks = map(chunk, [header, b"IDAT" + pixels, b"IEND"])
    Path(f"{name}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(chunks))


# Few bits: each pixel is its index, modulo the number of values.
Image.fromarray(count(3, 5) % 2 == 1).save("1-bit.png")
Image.fromarray(count(3, 5) % 2 == 1).save("1-bit.tif", compression="packbits")
tiff("1-bit-white", count(3, 5) % 2 == 1, "miniswhite")
for bits in (2, 4):
    low_png(f"{bits}-bit", count(3, 5) % 2**bits, bits)
tiff("4-bit", count(3, 5), bitspersample=4)
tiff("12-bit", deep // 16, bitspersample=12)

# Encodings of `grey`.
opaque = np.full_like(grey, 255)
tiff("white", grey, "miniswhite")
tiff("white-signed", -grey.astype(np.int16), "miniswhite", byteorder=">")
tiff("white-float", grey * 2.0**-70, "miniswhite")
tiff("big", deep, bigtiff=True, byteorder=">", compression="zlib", predictor=True, rowsperstrip=1)
tiff("half", grey.astype(np.float16))
Image.fromarray(grey).save("packbits.tif", compression="packbits")
Image.fromarray(grey).convert("LA").save("alpha.tif")
Image.fromarray(grey).convert("RGBA").save("rgba.tif")
shuffled = Image.frombytes("P", (3, 2), bytes([5, 4, 3, 2, 1, 0]))
shuffled.putpalette(np.repeat(grey.ravel()[::-1], 3).tobytes())
shuffled.save("palette.tif")
tiff("planar-alpha", np.stack([grey, opaque]), planarconfig="separate", extrasamples=["unassalpha"])
tiff("lookup", grey, "palette", imagej=True, colormap=count(3, 256, dtype=np.uint16)[:, ::-1] * 85)
small = {"subfiletype": 1, "metadata": None}
series("thumbnail-last", (grey, {"metadata": None}), (grey[:1, :1], small))
series("thumbnail-first", (grey[:1, :1], {**small, "compression": "zstd"}), (grey, {}))
series("thumbnail-ome", (grey, {}), (grey[:1, :2], {"subfiletype": 1}), ome=True)
plain("level", grey, subfiletype=1)

# Colours, and tiles that overhang both edges.
colours = np.stack([grey, grey // 2, 255 - grey])
tiff("rgb", np.moveaxis(colours, 0, -1), "rgb", ome=True)
tiff("planar", colours, "rgb", planarconfig="separate", rowsperstrip=1)
tiles = {"tile": (16, 16), "compression": "zlib", "predictor": True}
tiff("tiles", count(18, 20, dtype=np.float32), **tiles)
planes = np.stack([count(18, 20, dtype=np.uint16)] * 3)
tiff("tiles-planar", planes, "rgb", planarconfig="separate", **tiles)
flat = Image.fromarray(np.full((8, 16), 100, dtype=np.uint8))
flat.save("jpeg.tif", compression="jpeg", quality=100)
tiff("jpeg-ycbcr", np.asarray(flat.convert("RGB")), "rgb", compression="jpeg")

# Axes. Each file holds `count`, once its separate images come first.
volume, volumes = count(2, 2, 3), count(3, 2, 2, 3)
for axes in ("ZYX", "TYX", "CYX"):
    tiff(f"imagej-{axes}", volume, imagej=True, metadata={"axes": axes})
    tiff(f"ome-{axes}", volume, ome=True, metadata={"axes": axes})
    tiff(f"shaped-{axes}", volume, metadata={"axes": axes})
for kind in ("imagej", "ome", "shaped"):
    flags = {"imagej": kind == "imagej", "ome": kind == "ome"}
    tiff(f"{kind}-TZYX", volumes, metadata={"axes": "TZYX"}, **flags)
for kind, axes in [("imagej", "ZCYX"), ("ome", "ZTYX"), ("ome", "ZCYX"), ("shaped", "ZTYX")]:
    flags = {"imagej": kind == "imagej", "ome": kind == "ome"}
    tiff(f"{kind}-{axes}", volumes.swapaxes(0, 1), metadata={"axes": axes}, **flags)
tiff("shaped", volumes, description="A note of the user's comes first.")
plain("shaped-early", volumes, description="shape=(3, 2, 2, 3)")
series("appended-pages", *[(page, {}) for page in volume])
series("appended-volumes", *[(one, {}) for one in volumes])
series("ome-positions", *[(page, {}) for page in volume], ome=True)
halves = (volume[:, ::2, ::2], {"subfiletype": 1})
series("pyramid", (volume, {"subifds": 1, "metadata": {"axes": "ZYX"}}), halves, ome=True)
series("pyramid-pages", (volume, {"metadata": None}), (halves[0], small))
one_directory = {"truncate": True, "byteorder": ">", "metadata": {"axes": "ZYX"}}
tiff("imagej-one-directory", volume.astype(np.uint16), imagej=True, **one_directory)
tiff("shaped-one-directory", volume, **one_directory)
plain("imagej-one-channel", volume, description="ImageJ=1.54f\nimages=2\nchannels=1\nslices=2\n")
plain("imagej-latin-1", volume, description=b"ImageJ=1.54f\nimages=2\nframes=2\nunit=\xb5m\n")
plain("qptiff", volume, description="<PerkinElmer-QPI-ImageDescription/>")


def ome(pixels):
    schema = "http://www.openmicroscopy.org/Schemas/OME/2016-06"
    return f'<OME xmlns="{schema}" UUID="here"><Image>{pixels}</Image></OME>'


SIZES = '<Pixels DimensionOrder="XYZCT" SizeZ="2" SizeC="{}" SizeT="1">{}</Pixels>'
backwards = '<TiffData IFD="0" FirstZ="1"/><TiffData IFD="1" FirstZ="0"/>'
plain("ome-backwards", volume[::-1], description=ome(SIZES.format(1, backwards)))
part = '<TiffData FirstC="{}" PlaneCount="2"><UUID>{}</UUID></TiffData>'
parts = part.format(0, "elsewhere") + part.format(1, "here")
plain("ome-one-of-a-set", volume, description=ome(SIZES.format(2, parts)))
plain("ome-taken-out", grey, description=ome(SIZES.format(2, "<TiffData/>")))
plain("ome-companion", volume, description=ome('<BinaryOnly MetadataFile="a.companion.ome"/>'))

# What is refused.
plain("ome-short", volume, description=ome(SIZES.format(2, "<TiffData/>")))
plain("imagej-short", grey, description="ImageJ=1.54f\nimages=9\nslices=9\n")
tiff("imagej-TCYX", volumes, imagej=True, metadata={"axes": "TCYX"})
tiff("shaped-YXC", count(2, 3, 5), metadata={"axes": "YXC"})
tiff("slices-as-colours", colours, "rgb", planarconfig="separate", metadata={"axes": "ZYX"})
tiff("samples", colours, planarconfig="separate")
tiff("volumetric", volume, volumetric=True)
tiff("complex", grey.astype(np.complex64))
tiff("zstd", grey, compression="zstd")
series("sizes", (grey, {}), (grey[:1], {}))
plain("metamorph", grey, extratags=[(33629, "I", 2, (0, 0), True)])
plain("zeiss", grey, extratags=[(34412, "B", 8, bytes(8), True)])
Image.fromarray(grey > 20).save("fax.tif", compression="group4")
Image.fromarray(grey).convert("CMYK").save("cmyk.tif")
Image.fromarray(np.stack([grey, grey], axis=-1)).save("transparent.tif")
Image.fromarray(grey).save("animated.png", save_all=True, append_images=[Image.fromarray(grey + 1)])
