//! What kind of file some bytes are.

use crate::Cause;

/// The kind of a file, by its first bytes: a name can mislead, and a pipe has none.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// A NumPy array.
    Npy,
    /// A PNG image.
    Png,
    /// A JPEG image.
    Jpeg,
    /// A TIFF image or volume.
    Tiff,
    /// One of DIPHA's files.
    Dipha,
    /// A diagram in lamph's binary format.
    Diagram,
    /// A zip archive, such as a workbook.
    Archive,
    /// A format that is known, and not read.
    Foreign {
        /// What it is called.
        name: &'static str,
        /// How to convert it.
        remedy: &'static str,
    },
    /// Anything else: text, or numbers without a header.
    Plain,
}

const fn foreign(name: &'static str, remedy: &'static str) -> Content {
    Content::Foreign { name, remedy }
}

const AS_TIFF: &str = "save it as TIFF or PNG, with Fiji for example";
const UNPACK: &str = "unpack it first";
const NIFTI: Content =
    foreign("a NIfTI volume", "convert it with np.save(out, nibabel.load(path).get_fdata())");
const R: Content = foreign("an R data file", "in R, load it and save the table with write.csv");

/// What a kind of file has, and at which offset.
const SIGNATURES: &[(usize, &[u8], Content)] = &[
    (0, crate::npy::MAGIC, Content::Npy),
    (0, b"\x89PNG", Content::Png),
    (0, b"\xff\xd8\xff", Content::Jpeg),
    (0, b"II*\0", Content::Tiff),
    (0, b"MM\0*", Content::Tiff),
    (0, b"II+\0", Content::Tiff),
    (0, b"MM\0+", Content::Tiff),
    (0, &8_067_171_840_i64.to_le_bytes(), Content::Dipha),
    (0, crate::diagram::MAGIC, Content::Diagram),
    (0, b"PK\x03\x04", Content::Archive),
    (0, b"\xd0\xcf\x11\xe0", foreign("an old or locked Excel workbook", "save it as .xlsx or CSV")),
    (
        0,
        b"PAR1\x15",
        foreign("a Parquet file", "convert it with pd.read_parquet(path).to_csv(out)"),
    ),
    (
        0,
        b"ARROW1\0",
        foreign("a Feather file", "convert it with pd.read_feather(path).to_csv(out)"),
    ),
    (
        0,
        b"\x89HDF",
        foreign(
            "an HDF5 or h5ad file",
            "save its array, such as adata.obsm[\"spatial\"], with np.save",
        ),
    ),
    (0, b"MATLAB 5.0 MAT", foreign("a MATLAB file", "save its array with writematrix")),
    (0, b"MATLAB 7.3 MAT", foreign("a MATLAB file", "save its array with writematrix")),
    (0, b"X\n\0\0\0", R),
    (4, b"\nX\n\0\0\0", R),
    (0, b"\x80\x04\x95", foreign("a Python pickle", "load it, and save its array with np.save")),
    (0, b"\x80\x05\x95", foreign("a Python pickle", "load it, and save its array with np.save")),
    (3, b"\nformat ", foreign("a PLY mesh", "save it as OFF, with MeshLab for example")),
    (344, b"n+1\0", NIFTI),
    (4, b"n+2\0", NIFTI),
    (128, b"DICM", foreign("a DICOM image", AS_TIFF)),
    (0, b"NRRD000", foreign("an NRRD volume", AS_TIFF)),
    (0, b"ZISRAWFILE", foreign("a CZI image", AS_TIFF)),
    (0, b"GIF87a", foreign("a GIF image", AS_TIFF)),
    (0, b"GIF89a", foreign("a GIF image", AS_TIFF)),
    (8, b"WEBPVP8", foreign("a WebP image", AS_TIFF)),
    (0, b"%PDF-", foreign("a PDF document", "save its table as CSV")),
    (0, b"\x1f\x8b\x08", foreign("gzip that is still packed", UNPACK)),
    (4, b"1AY&SY", foreign("a bzip2 file", UNPACK)),
    (0, b"\xfd7zXZ", foreign("an xz file", UNPACK)),
    (0, b"\x28\xb5\x2f\xfd", foreign("a Zstandard file", UNPACK)),
    (257, b"ustar\0", foreign("a tar archive", UNPACK)),
    (257, b"ustar  \0", foreign("a tar archive", UNPACK)),
];

impl Content {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        let has = |at: usize, magic: &[u8]| bytes.get(at..at + magic.len()) == Some(magic);
        match SIGNATURES.iter().find(|&&(at, magic, _)| has(at, magic)) {
            Some(&(.., content)) => content,
            // Two letters alone may start a header, such as `BMI`.
            None if has(0, b"BM") && has(6, &[0; 4]) => foreign("a BMP image", AS_TIFF),
            None => Self::Plain,
        }
    }

    /// Whether this is one of the image formats that are read.
    pub fn is_image(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Tiff)
    }

    /// Whether a reader failed because it met this in place of what it wanted.
    pub fn explains(self, cause: &Cause) -> bool {
        let found = |cause: &Cause| {
            if let Cause::WrongContent { found, .. } = cause { Some(*found) } else { None }
        };
        found(cause).is_some() && found(cause) == found(&self.is_not(""))
    }

    pub(crate) fn is_not(self, wanted: &'static str) -> Cause {
        let found = match self {
            Self::Npy => "a NumPy array",
            Self::Png | Self::Jpeg | Self::Tiff => "an image",
            Self::Dipha => "a DIPHA file",
            Self::Diagram => "a persistence diagram",
            Self::Archive => "a workbook or an archive",
            Self::Plain => "a file of no known format",
            Self::Foreign { name, remedy } => return Cause::unsupported(name, remedy),
        };
        Cause::WrongContent { found, wanted }
    }
}
