//! A file that replaces nothing, and that gets its name only when it is complete.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

pub(super) struct NewFile {
    file: File,
    /// If the system has no unnamed files, the file has this hidden name until it is complete.
    hidden_name: Option<TempPath>,
}

impl NewFile {
    pub fn create_in(folder: &Path) -> io::Result<Self> {
        // An unnamed file leaves nothing behind, however the process ends.
        if let Ok(file) = unnamed::create_in(folder) {
            return Ok(Self { file, hidden_name: None });
        }
        let create = |path: &Path| File::options().write(true).create_new(true).open(path);
        let (file, name) = tempfile::Builder::new().make_in(folder, create)?.into_parts();
        Ok(Self { file, hidden_name: Some(name) })
    }

    /// Gives the file its name. This fails if the name is taken.
    pub fn name(self, path: &Path) -> io::Result<()> {
        match self.hidden_name {
            Some(hidden) => hidden.persist_noclobber(path).map_err(|failure| failure.error),
            None => unnamed::name(&self.file, path),
        }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    /// An unnamed file can be given a name only by way of this folder.
    const OPEN_FILES: &str = "/proc/self/fd";

    pub fn create_in(folder: &Path) -> io::Result<File> {
        Path::new(OPEN_FILES).metadata()?;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        Ok(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?.into())
    }

    pub fn name(file: &File, path: &Path) -> io::Result<()> {
        let open_file = format!("{OPEN_FILES}/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, open_file, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create_in(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn name(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
