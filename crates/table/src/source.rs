//! Where a table's bytes come from.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Place, TableError};

/// A file, a folder of Parquet files, or a stream. It can be read many times, also through its clones.
#[derive(Debug, Clone)]
pub struct Source {
    pub(crate) place: Place,
    pub(crate) content: Content,
    /// A stream has none.
    pub(crate) path: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub(crate) enum Content {
    Bytes(Input),
    Folder(PathBuf),
}

impl Source {
    /// Opens a path; `-` is standard input. The content decides the format, whatever the extension.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, TableError> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Self::stream("standard input", io::stdin());
        }
        let place = Place::new(path.display());
        if path.is_dir() {
            return Ok(Self {
                place,
                content: Content::Folder(path.to_owned()),
                path: Some(path.to_owned()),
            });
        }
        let input = Input::open(path).map_err(|error| place.error(error))?;
        Ok(Self { place, content: Content::Bytes(input), path: Some(path.to_owned()) })
    }

    /// Wraps a stream, which messages call `name`. What is read is kept in a nameless temporary file.
    pub fn stream(name: &str, stream: impl Read + Send + 'static) -> Result<Self, TableError> {
        let place = Place::new(name);
        let input = Input::spool(stream).map_err(|error| place.error(error))?;
        Ok(Self { place, content: Content::Bytes(input), path: None })
    }
}

/// A position in bytes that several readers share.
#[derive(Clone)]
pub(crate) struct Input {
    shared: Arc<Mutex<Shared>>,
    pub position: u64,
}

struct Shared {
    file: File,
    length: u64,
    /// The part of a stream that is not yet in `file`.
    rest: Option<Box<dyn Read + Send>>,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::of_file(File::open(path)?)
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        let about = file.metadata()?;
        if about.is_file() { Ok(Self::new(file, about.len(), None)) } else { Self::spool(file) }
    }

    pub fn spool(stream: impl Read + Send + 'static) -> io::Result<Self> {
        Ok(Self::new(tempfile::tempfile()?, 0, Some(Box::new(stream))))
    }

    fn new(file: File, length: u64, rest: Option<Box<dyn Read + Send>>) -> Self {
        Self { shared: Arc::new(Mutex::new(Shared { file, length, rest })), position: 0 }
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The size; of a stream, as much as has been read.
    pub fn known_length(&self) -> u64 {
        self.lock().length
    }

    /// The size, for which a stream is read to its end.
    pub fn length(&self) -> io::Result<u64> {
        io::copy(&mut self.at(self.known_length()), &mut io::sink())?;
        Ok(self.known_length())
    }

    pub fn at(&self, position: u64) -> Self {
        Self { position, ..self.clone() }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut guard = self.lock();
        let Shared { file, length, rest } = &mut *guard;
        file.seek(SeekFrom::Start(self.position))?;
        let count = match rest {
            Some(stream) if self.position == *length && !buffer.is_empty() => {
                let count = stream.read(buffer)?;
                file.write_all(&buffer[..count])?;
                *length += count as u64;
                if count == 0 {
                    *rest = None;
                }
                count
            }
            _ => file.read(buffer)?,
        };
        drop(guard);
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Input {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let length = self.length()?;
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => length.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Input").finish_non_exhaustive()
    }
}
