//! Folders and zips, seen alike. Nothing is ever unpacked under a name that an archive gives.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    fmt,
    fs::{self, File},
    io::{self, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    rc::Rc,
};

use anyhow::{Context, Result};
use plumbing::files;
use zip::ZipArchive;

/// The fault of a submission, as opposed to ours.
#[derive(Debug)]
pub struct Refusal(pub String);

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

pub fn refuse<T>(reason: String) -> Result<T> {
    Err(Refusal(reason).into())
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// Or a device, or a pipe.
    Link,
}

pub struct Node {
    pub name: String,
    pub kind: Kind,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    /// The entries at or below the node, and how many bytes of their paths lead down to it.
    Zip(Rc<Zip>, Vec<usize>, usize),
}

struct Zip {
    archive: RefCell<ZipArchive<Metered>>,
    entries: Vec<Entry>,
}

struct Entry {
    path: String,
    kind: Kind,
    bytes: u64,
}

/// A zip's whole table of contents is read into memory, so only so much of one may be read.
struct Metered(BufReader<File>, Rc<Cell<u64>>);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        let left = self.1.get().checked_sub(count as u64);
        self.1.set(left.unwrap_or(0));
        Ok(left.map(|_| count).ok_or(io::ErrorKind::FileTooLarge)?)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.0.stream_position()
    }
}

impl Node {
    /// A link is not followed.
    pub fn on_disk(path: &Path) -> Result<Self> {
        let data = fs::symlink_metadata(path);
        let data = data.with_context(|| format!("could not read {}", path.display()))?;
        let kind = match (data.is_dir(), data.is_file()) {
            (true, _) => Kind::Folder,
            (_, true) => Kind::File,
            _ => Kind::Link,
        };
        let name = path.file_name().unwrap_or_default();
        // Two names that are not UTF-8 must not become one.
        let escaped = || name.as_encoded_bytes().escape_ascii().to_string();
        Ok(Self {
            name: name.to_str().map_or_else(escaped, Into::into),
            kind,
            place: Place::Disk(path.into()),
        })
    }

    pub fn is_at(&self, path: &Path) -> bool {
        matches!(&self.place, Place::Disk(own) if own == path)
    }

    /// What a folder holds, sorted by name.
    pub fn children(&self) -> Result<Vec<Self>> {
        let (zip, members, skip) = match &self.place {
            Place::Disk(path) => {
                return files::entries(path)?
                    .iter()
                    .map(|path| Self::on_disk(path))
                    .collect();
            }
            Place::Zip(zip, members, skip) => (zip, members, *skip),
        };
        let mut groups: BTreeMap<(&str, bool), Vec<usize>> = BTreeMap::new();
        for &i in members
            .iter()
            .filter(|&&i| zip.entries[i].path.len() > skip)
        {
            let rest = &zip.entries[i].path[skip..];
            let key = rest
                .split_once('/')
                .map_or((rest, false), |(name, _)| (name, true));
            groups.entry(key).or_default().push(i);
        }
        let child = |((name, is_folder), members): ((&str, bool), Vec<usize>)| Self {
            name: name.into(),
            kind: if is_folder {
                Kind::Folder
            } else {
                zip.entries[members[0]].kind
            },
            place: Place::Zip(Rc::clone(zip), members, skip + name.len() + 1),
        };
        Ok(groups.into_iter().map(child).collect())
    }

    /// The paths, from here, and the stated sizes of the zip entries at or below this node.
    pub fn zipped_entries(&self) -> Vec<(&str, u64)> {
        let Place::Zip(zip, members, skip) = &self.place else {
            return Vec::new();
        };
        let entries = members.iter().map(|&i| &zip.entries[i]);
        entries
            .map(|entry| (entry.path.get(*skip..).unwrap_or_default(), entry.bytes))
            .collect()
    }

    /// A file's size: in a zip, the size that it claims.
    pub fn bytes(&self) -> Result<u64> {
        match &self.place {
            Place::Disk(path) => Ok(path.metadata()?.len()),
            Place::Zip(zip, members, _) => Ok(zip.entries[members[0]].bytes),
        }
    }

    /// A file's content. Check [`bytes`](Self::bytes) first.
    pub fn read(&self) -> Result<Vec<u8>> {
        let mut content = Vec::new();
        match &self.place {
            Place::Disk(path) => content = files::read(path)?,
            Place::Zip(zip, members, _) => zip.unpack(members[0], &mut content)?,
        }
        Ok(content)
    }

    /// This file as a folder, if it is a zip whose table of contents is at most `index_bytes`.
    pub fn open_zip(&self, index_bytes: u64, scratch: &Path) -> Result<Self> {
        let file = match &self.place {
            Place::Disk(path) => {
                File::open(path).with_context(|| format!("could not read {}", path.display()))?
            }
            Place::Zip(zip, members, _) => {
                let mut file = tempfile::tempfile_in(scratch)?;
                zip.unpack(members[0], &mut file)?;
                file
            }
        };
        let allowance = Rc::new(Cell::new(index_bytes));
        let opened = ZipArchive::new(Metered(BufReader::new(file), Rc::clone(&allowance)));
        if allowance.replace(u64::MAX) == 0 {
            let megabytes = index_bytes >> 20;
            return refuse(format!(
                "`{}` is not a zip, or its list of files is over the limit of {megabytes} MB",
                self.name
            ));
        }
        let zip = opened.and_then(Zip::list);
        let zip = zip.or_else(|error| {
            refuse(format!(
                "`{}` is not a zip that can be read ({error})",
                self.name
            ))
        })?;
        let members = (0..zip.entries.len()).collect();
        Ok(Self {
            name: self.name.clone(),
            kind: Kind::Folder,
            place: Place::Zip(Rc::new(zip), members, 0),
        })
    }
}

impl Zip {
    fn list(mut archive: ZipArchive<Metered>) -> zip::result::ZipResult<Self> {
        let mut entries = Vec::new();
        for i in 0..archive.len() {
            let entry = archive.by_index_raw(i)?;
            // macOS writes UTF-8 without saying so, and PowerShell writes backslashes.
            let path = str::from_utf8(entry.name_raw())
                .unwrap_or(entry.name())
                .replace('\\', "/");
            entries.push(Entry {
                path: path.trim_start_matches("./").into(),
                kind: if entry.is_symlink() {
                    Kind::Link
                } else {
                    Kind::File
                },
                bytes: entry.size(),
            });
        }
        Ok(Self {
            archive: RefCell::new(archive),
            entries,
        })
    }

    /// Stops at the size that the entry claims. Failing to read is a refusal; to write, our error.
    fn unpack(&self, index: usize, to: &mut impl Write) -> Result<()> {
        let Entry { path, bytes, .. } = &self.entries[index];
        let unreadable =
            |cause: &dyn fmt::Display| Refusal(format!("`{path}` cannot be unpacked ({cause})"));
        let mut archive = self.archive.borrow_mut();
        let mut entry = archive
            .by_index(index)
            .map_err(|error| unreadable(&error))?;
        let (mut buffer, mut left) = (vec![0; 1 << 16], *bytes);
        while let count @ 1.. = entry
            .read(&mut buffer)
            .map_err(|error| unreadable(&error))?
        {
            left = left
                .checked_sub(count as u64)
                .ok_or_else(|| unreadable(&"it is larger than it claims"))?;
            to.write_all(&buffer[..count])?;
        }
        Ok(())
    }
}
