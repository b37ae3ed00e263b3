//! Reading blobs, trees and commits in process.

mod blob;
mod commit;
pub mod delta;
mod delta_cache;
mod lfs;
mod packs;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use foldhash::HashMap;
use gix_object::{Exists, Find, FindHeader, Kind};

pub use blob::{Blob, MAX_BLOB_SIZE};
pub(super) use commit::message_of;
pub use commit::{Commit, Links};

use super::{Git, Id};
use crate::error::error_with_help;
use packs::Packs;

/// Each reader keeps at most this many bytes of blobs for [`Objects::blob_to_reuse`].
const REUSABLE_BYTES: usize = 12 << 20;
const MAX_CACHED_TREES: usize = 2048;
const MAX_CACHED_SIZES: usize = 64;

/// Blobs that are expected to be read once more. That read removes them, and a full cache is emptied.
#[derive(Clone, Default)]
struct Reusable {
    blobs: HashMap<Id, Arc<Blob>>,
    bytes: usize,
}

impl Reusable {
    fn keep(&mut self, id: Id, blob: &Arc<Blob>) {
        if self.bytes + blob.memory() > REUSABLE_BYTES {
            *self = Self::default();
        }
        if blob.memory() <= REUSABLE_BYTES && self.blobs.insert(id, Arc::clone(blob)).is_none() {
            self.bytes += blob.memory();
        }
    }

    fn take(&mut self, id: Id) -> Option<Arc<Blob>> {
        let blob = self.blobs.remove(&id)?;
        self.bytes -= blob.memory();
        Some(blob)
    }
}

/// One thread's reader of the object database.
#[derive(Clone)]
pub struct Objects {
    database: gix_odb::Handle,
    alternates: Vec<gix_odb::Handle>,
    /// A faster reader of packs, tried before `database`. Only [`Self::for_long_history`] sets it.
    packs: Option<Arc<Packs>>,
    hash: gix_hash::Kind,
    /// Scratch space that is reused for each read.
    buffer: RefCell<Vec<u8>>,
    /// A cache of the raw bytes of trees.
    trees: RefCell<HashMap<Id, Arc<[u8]>>>,
    /// A cache for [`Self::size`], which opens a file for each loose object.
    sizes: RefCell<HashMap<Id, u64>>,
    /// A cache for [`Self::links`].
    links: RefCell<HashMap<Id, Arc<Links>>>,
    /// Blobs that exist only in memory, from [`Self::hold`].
    held: RefCell<HashMap<Id, Arc<Blob>>>,
    reusable: RefCell<Reusable>,
    /// Where Git LFS stores its files. It is looked up when the first LFS pointer is read, and shared by all threads.
    lfs_folder: Arc<OnceLock<PathBuf>>,
}

impl Objects {
    /// `alternates` are further object folders, named by the environment. git sets them on a server while it keeps
    /// the objects of an incoming push apart from the rest.
    pub(super) fn open(folder: PathBuf, alternates: Vec<PathBuf>, hash: gix_hash::Kind) -> Result<Self> {
        let open = |folder: PathBuf| -> Result<gix_odb::Handle> {
            let limit = Some(MAX_BLOB_SIZE);
            let decode_limits =
                gix_pack::data::DecodeLimits { max_entry_bytes: limit, max_decode_workspace_bytes: limit };
            let options = gix_odb::store::init::Options { decode_limits, ..Default::default() };
            let database = gix_odb::at_opts(folder, hash, [], options).context("cannot open git's object database")?;
            Ok(database.with_pack_cache(delta_cache::maker(1)))
        };
        let alternates = alternates.into_iter().filter(|folder| folder.is_dir()).map(open).collect::<Result<_>>()?;
        Ok(Self {
            database: open(folder)?,
            alternates,
            packs: None,
            hash,
            buffer: RefCell::default(),
            trees: RefCell::default(),
            sizes: RefCell::default(),
            links: RefCell::default(),
            held: RefCell::default(),
            reusable: RefCell::default(),
            lfs_folder: Arc::default(),
        })
    }

    /// Returns a reader for one of `threads` threads, with its share of the cache.
    pub fn for_thread(&self, threads: usize) -> Self {
        let mut objects = self.clone();
        objects.database.set_pack_cache(delta_cache::maker(threads));
        objects
    }

    /// Returns a reader that is slower to start, and much faster over many versions of the same files.
    pub fn for_long_history(&self) -> Self {
        Self { packs: Some(Arc::new(Packs::open(self.database.store_ref().path(), self.hash))), ..self.clone() }
    }

    /// Returns the alternate database that has the object, or else the main one.
    fn database_of(&self, id: Id) -> &gix_odb::Handle {
        self.alternates.iter().find(|alternate| alternate.exists(&id).unwrap_or(false)).unwrap_or(&self.database)
    }

    pub(super) fn hash(&self) -> gix_hash::Kind {
        self.hash
    }

    /// Makes content that git has not stored readable as a blob, through this reader and its later clones.
    pub fn hold(&self, content: &[u8]) -> Result<Id> {
        let id =
            gix_object::compute_hash(self.hash, Kind::Blob, content).map_err(|error| anyhow::anyhow!("{error}"))?;
        self.held.borrow_mut().insert(id, Arc::new(Blob::new(content)));
        Ok(id)
    }

    /// Like [`Self::blob`], and keeps it for one more read: walking back through history, the old side of one commit is
    /// the new side of a later step.
    pub fn blob_to_reuse(&self, id: Id) -> Result<Arc<Blob>> {
        let blob = self.blob(id)?;
        self.reusable.borrow_mut().keep(id, &blob);
        Ok(blob)
    }

    pub fn blob(&self, id: Id) -> Result<Arc<Blob>> {
        if let Some(blob) = self.reusable.borrow_mut().take(id) {
            return Ok(blob);
        }
        if let Some(blob) = self.held.borrow().get(&id) {
            return Ok(Arc::clone(blob));
        }
        let error = match self.read(id, Kind::Blob, |bytes| Ok(Blob::new(bytes))) {
            Ok(blob) => return Ok(Arc::new(blob)),
            Err(error) => error,
        };
        // The database refuses to load a blob that is over the limit. Its header tells that case from damage.
        match self.database_of(id).try_header(&id) {
            Ok(Some(header)) if header.size > MAX_BLOB_SIZE => Ok(Arc::new(Blob::too_large(header.size))),
            _ => Err(error),
        }
    }

    /// Whether this clone has the object. Unlike reading it, this never makes a partial clone fetch it.
    pub fn contains(&self, id: Id) -> bool {
        self.database_of(id).exists(&id).unwrap_or(false)
    }

    /// Returns an object's size in bytes without reading its content, or `None` if this clone lacks it.
    pub fn size(&self, id: Id) -> Option<u64> {
        if let Some(blob) = self.held.borrow().get(&id) {
            return Some(blob.size);
        }
        let mut sizes = self.sizes.borrow_mut();
        if let Some(&size) = sizes.get(&id) {
            return Some(size);
        }
        let size = self.database_of(id).try_header(&id).ok()??.size;
        if sizes.len() < MAX_CACHED_SIZES {
            sizes.insert(id, size);
        }
        Some(size)
    }

    /// Whether this is a partial clone, whose remote has promised the objects that it lacks.
    pub fn is_partial(&self) -> Result<bool> {
        let pack_folder = self.database.store_ref().path().join("pack");
        let mut packs = std::fs::read_dir(pack_folder).into_iter().flatten().flatten();
        if !packs.any(|pack| pack.path().extension().is_some_and(|extension| extension == "promisor")) {
            return Ok(false);
        }
        // A local clone of a partial clone has `.promisor` files too, but no remote to ask.
        let promisor_settings = r"^(remote\..*\.promisor|extensions\.partialclone)$";
        Ok(Git::new("config").args(["--get-regexp", promisor_settings]).answer()?.is_some())
    }

    /// Fetches the missing objects among `ids` in a single request. Reading them would make one request for each.
    pub fn prefetch(&self, ids: impl IntoIterator<Item = Id>) -> Result<()> {
        let missing: String = ids.into_iter().filter(|id| !self.contains(*id)).map(|id| format!("{id}\n")).collect();
        if !missing.is_empty() {
            // git has no command that only fetches objects. `pack-objects` fetches them on its way, so run that and
            // discard the pack. A failure is ignored here: reading an object reports it if it is still missing.
            Git::new("pack-objects").args(["--stdout", "--window=0"]).input(missing).discarding_output().output()?;
        }
        Ok(())
    }

    /// Returns the kind of an object, or `None` if this clone lacks it.
    pub(super) fn kind_of(&self, id: Id) -> Result<Option<Kind>> {
        let header = self.database_of(id).try_header(&id).map_err(|error| unreadable(id, error))?;
        Ok(header.map(|header| header.kind))
    }

    pub(super) fn tree(&self, id: Id) -> Result<Arc<[u8]>> {
        if id.is_empty_tree() {
            return Ok(Arc::default());
        }
        if let Some(tree) = self.trees.borrow().get(&id) {
            return Ok(Arc::clone(tree));
        }
        let tree: Arc<[u8]> = self.read(id, Kind::Tree, |bytes| Ok(bytes.into()))?;
        let mut trees = self.trees.borrow_mut();
        if trees.len() >= MAX_CACHED_TREES {
            trees.clear();
        }
        trees.insert(id, Arc::clone(&tree));
        Ok(tree)
    }

    pub(super) fn read<T>(&self, id: Id, kind: Kind, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        if let Some(object) = self.packs.as_ref().and_then(|packs| packs.read(id)).filter(|object| object.kind == kind)
        {
            return parse(&object.bytes);
        }
        let mut buffer = self.buffer.borrow_mut();
        let found = match self.database_of(id).try_find(&id, &mut buffer) {
            Ok(None) => {
                // In a partial clone, asking git for an object makes it fetch the object.
                Git::new("cat-file").args(["-t", &id.to_string()]).output()?;
                self.database_of(id).try_find(&id, &mut buffer)
            }
            found => found,
        };
        match found {
            Ok(Some(object)) if object.kind == kind => parse(object.data),
            Ok(Some(object)) => Err(unreadable(id, format!("it is a {}, not a {kind}", object.kind))),
            Ok(None) => Err(unreadable(id, "it is missing")),
            Err(error) => Err(unreadable(id, error)),
        }
    }
}

pub(super) fn unreadable(id: Id, why: impl std::fmt::Display) -> anyhow::Error {
    error_with_help(
        format!("cannot read object {id}: {why}"),
        "run `git fsck` to see the damage, then stage the file again or fetch the object from another clone",
    )
}
