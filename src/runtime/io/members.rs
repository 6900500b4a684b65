//! Telling an archive by its name, and which of its members have been unpacked beside it.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use super::content::peek;
use super::decode::{Packing, unpack};

/// The name of an archive without its extension, or `None` if the name is not an archive's.
pub(super) fn archive_stem(name: &str) -> Option<&str> {
    const EXTENSIONS: [&str; 11] =
        [".zip", ".tar", ".tar.gz", ".tar.zst", ".tar.bz2", ".tar.xz", ".tgz", ".tzst", ".tbz", ".tbz2", ".txz"];
    let lower = name.to_ascii_lowercase();
    EXTENSIONS.iter().find_map(|extension| Some(&name[..lower.strip_suffix(extension)?.len()]))
}

/// The members of an archive that were sought.
#[derive(Debug, Default)]
pub(super) struct Members {
    /// The names of those that lie unpacked beside the archive, or in a folder of its name, with the same bytes.
    pub unpacked: Vec<String>,
    /// The names of the others.
    pub packed: Vec<String>,
}

impl Members {
    /// Looks through a zip or tar archive for the members whose names pass a test.
    pub fn of(path: &Path, is_sought: impl Fn(&str) -> bool) -> io::Result<Self> {
        let mut members = Self::default();
        let mut file = File::open(path)?;
        let start = peek(&mut file)?;
        if start.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if Packing::recognise(&start) == Packing::Zip {
            let mut archive = zip::ZipArchive::new(BufReader::new(file))?;
            if archive.has_duplicate_names() {
                return Err(io::Error::other("two of its members have one name"));
            }
            for index in 0..archive.len() {
                let name = archive.name_for_index(index).and_then(Result::ok).map(|name| name.into_owned());
                if let Some(name) = name.filter(|name| is_sought(name)) {
                    let mut member = archive.by_index(index)?;
                    members.add(path, name, member.size(), &mut member)?;
                }
            }
        } else {
            let mut archive = tar::Archive::new(unpack(start, file)?);
            archive.set_ignore_zeros(true);
            for member in archive.entries()? {
                let mut member = member?;
                let name = String::from_utf8_lossy(&member.path_bytes()).into_owned();
                if is_sought(&name) {
                    members.add(path, name, member.size(), &mut member)?;
                }
            }
        }
        // A tar archive may hold two files of one name, and only the name tells a reader what to pass over.
        let packed = foldhash::HashSet::from_iter(&members.packed);
        members.unpacked.retain(|name| !packed.contains(name));
        Ok(members)
    }

    fn add(&mut self, archive: &Path, name: String, size: u64, content: &mut dyn Read) -> io::Result<()> {
        let own_name = archive.file_name().unwrap_or_default().to_string_lossy();
        let own_folder = archive.with_file_name(archive_stem(&own_name).unwrap_or_default());
        let has_the_size = |copy: &Path| copy.metadata().is_ok_and(|own| own.is_file() && own.len() == size);
        // A name such as `../a.pgn` lies outside the folder that is being read.
        let is_inside = !Path::new(&name).is_absolute() && !name.split('/').any(|part| part == "..");
        let copies = [archive.with_file_name(&name), own_folder.join(&name)];
        let is_unpacked = match copies.iter().find(|copy| is_inside && has_the_size(copy)) {
            Some(copy) => hash_of(content)? == hash_of(&mut File::open(copy)?)?,
            None => false,
        };
        if is_unpacked {
            self.unpacked.push(name)
        } else {
            self.packed.push(name)
        }
        Ok(())
    }
}

fn hash_of(content: &mut dyn Read) -> io::Result<u128> {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    let mut block = vec![0; 1 << 16];
    while let read @ 1.. = content.read(&mut block)? {
        hasher.update(&block[..read]);
    }
    Ok(hasher.digest128())
}
