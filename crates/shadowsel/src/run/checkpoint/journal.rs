//! The file: a header line, then a line for each entry. Lines are only ever added, each with a
//! checksum, so a crash costs at most the lines that it tore.

use std::borrow::Cow;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use shadowsel_boruta::Record;
use xxhash_rust::xxh3::xxh3_64;

use super::header::Header;
use crate::CheckpointError;

const MAGIC: &str = "shadowsel-checkpoint ";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Entry<'a> {
    Trial(Cow<'a, Record>),
    /// The trial limit was raised to this.
    Trials(usize),
}

pub(super) struct Contents {
    pub header: Header,
    pub entries: Vec<Entry<'static>>,
}

pub(super) struct Journal {
    file: File,
    /// Where the header ended, and each trial, when the file was opened.
    ends: Vec<u64>,
}

impl Journal {
    /// Opens or creates the file. It holds nothing if its run died before the header was whole.
    pub fn open(path: &Path) -> Result<(Self, Option<Contents>), CheckpointError> {
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        if !file.metadata()?.is_file() {
            return Err(CheckpointError::NotACheckpoint);
        }
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(CheckpointError::InUse);
        }
        let mut journal = Self { file, ends: Vec::new() };
        let stored = journal.read()?;
        Ok((journal, stored))
    }

    fn read(&mut self) -> Result<Option<Contents>, CheckpointError> {
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        reader.by_ref().take(64).read_until(b'\n', &mut line)?;
        if line != first_line().as_bytes() && first_line().as_bytes().starts_with(&line) {
            return Ok(None);
        }
        let version =
            str::from_utf8(&line).ok().and_then(|line| line.strip_prefix(MAGIC)?.trim().parse().ok());
        match version.ok_or(CheckpointError::NotACheckpoint)? {
            VERSION => line.clear(),
            other => return Err(CheckpointError::NewerVersion(other)),
        }
        reader.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            return Ok(None);
        }
        let header = decode(&line).ok_or(CheckpointError::Damaged)?;
        self.ends.push(reader.stream_position()?);

        let mut entries = Vec::new();
        loop {
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            let Some(entry) = decode(&line) else { return Ok(Some(Contents { header, entries })) };
            if let Entry::Trial(_) = entry {
                self.ends.push(reader.stream_position()?);
            }
            entries.push(entry);
        }
    }

    pub fn begin(&mut self, header: &Header) -> io::Result<()> {
        self.cut(0)?;
        self.file.write_all((first_line() + &encode(header)?).as_bytes())?;
        // A lost trial is merely run again, but a torn header would stop the next run.
        self.file.sync_data()
    }

    /// Drops all that follows the first few trials that were read.
    pub fn keep_trials(&mut self, trials: usize) -> io::Result<()> {
        self.cut(self.ends[trials])
    }

    pub fn append<'a>(&mut self, entries: impl IntoIterator<Item = Entry<'a>>) -> io::Result<()> {
        entries.into_iter().try_for_each(|entry| self.file.write_all(encode(&entry)?.as_bytes()))
    }

    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::Start(length)).map(drop)
    }
}

fn first_line() -> String {
    format!("{MAGIC}{VERSION}\n")
}

fn encode(value: &impl Serialize) -> io::Result<String> {
    let json = serde_json::to_string(value)?;
    Ok(format!("{:016x} {json}\n", xxh3_64(json.as_bytes())))
}

fn decode<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    let (checksum, json) = str::from_utf8(line).ok()?.strip_suffix('\n')?.split_once(' ')?;
    let is_whole = u64::from_str_radix(checksum, 16).ok()? == xxh3_64(json.as_bytes());
    is_whole.then(|| serde_json::from_str(json).ok())?
}
