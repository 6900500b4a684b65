//! Telling an archive by its name, and looking through the names of its members.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use super::content::peek;
use super::decode::{Packing, unpack};

/// The name of an archive without its extension, or `None` if the name is not an archive's.
pub(super) fn archive_stem(name: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 7] = [".zip", ".tar", ".tgz", ".tar.gz", ".tar.zst", ".tar.bz2", ".tar.xz"];
    let lower = name.to_ascii_lowercase();
    EXTENSIONS.iter().find_map(|extension| Some(&name[..lower.strip_suffix(extension)?.len()]))
}

/// Whether a zip or tar archive has a member whose name passes a test.
pub(super) fn has_member(path: &Path, is_sought: impl Fn(&str) -> bool) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let start = peek(&mut file)?;
    if Packing::recognise(&start) == Packing::Zip {
        let archive = zip::ZipArchive::new(BufReader::new(file))?;
        let mut members = (0..archive.len()).filter_map(|index| archive.name_for_index(index)?.ok());
        return Ok(members.any(|member| is_sought(&member)));
    }
    if start.is_empty() {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let mut archive = tar::Archive::new(unpack(start, file)?);
    archive.set_ignore_zeros(true);
    for entry in archive.entries()? {
        if is_sought(&String::from_utf8_lossy(&entry?.path_bytes())) {
            return Ok(true);
        }
    }
    Ok(false)
}
