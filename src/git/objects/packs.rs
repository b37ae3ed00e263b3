//! Reading very many objects from the packs, as a long history needs.
//!
//! A packed object is mostly a delta on another, which may be a delta too. gix gives each thread a cache of its
//! own, and copies objects into it and out again. This reader shares one cache among the threads, and copies nothing.

use std::cell::RefCell;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use gix_object::Kind;
use gix_pack::Bundle;
use gix_pack::data::Entry;
use gix_pack::data::entry::Header;
use gix_zlib::Inflate;

use super::delta;
use crate::git::Id;

const CACHE_BYTES: usize = 128 << 20;
/// A larger object would push too many others out of the cache.
const MAX_OBJECT_SIZE: usize = 8 << 20;
/// git never writes a longer chain of deltas than this.
const MAX_CHAIN: usize = 4095;

thread_local! {
    /// Each thread reuses one decompressor, because making one costs more than unpacking a small object.
    static INFLATE: RefCell<Inflate> = RefCell::default();
}

#[derive(Clone)]
pub struct Object {
    pub kind: Kind,
    pub bytes: Arc<Vec<u8>>,
}

/// The number of a pack, and an offset in it.
type Place = (usize, u64);

pub struct Packs {
    /// Each pack with its index. The pack with the most objects comes first.
    bundles: Vec<Bundle>,
    cache: Mutex<Cache>,
}

impl Packs {
    pub fn open(objects_folder: &Path, hash: gix_hash::Kind) -> Self {
        let files = std::fs::read_dir(objects_folder.join("pack")).into_iter().flatten().flatten();
        let indexes = files.map(|file| file.path()).filter(|path| path.extension().is_some_and(|end| end == "idx"));
        let mut bundles: Vec<_> = indexes.filter_map(|index| Bundle::at(index, hash).ok()).collect();
        bundles.sort_by_key(|bundle| std::cmp::Reverse(bundle.index.num_objects()));
        Self { bundles, cache: Mutex::default() }
    }

    /// Returns `None` for an object that is loose, large, damaged or absent. The caller then falls back on gix.
    pub fn read(&self, id: Id) -> Option<Object> {
        let (pack, mut offset) = (0..self.bundles.len()).find_map(|pack| Some((pack, self.offset_of(pack, id)?)))?;
        let mut deltas = Vec::new();
        let mut object = loop {
            if let Some(object) = self.cache().get((pack, offset)) {
                break object;
            }
            let entry = self.bundles[pack].pack.entry(offset).ok().filter(|_| deltas.len() <= MAX_CHAIN)?;
            let base_offset = match entry.header {
                Header::OfsDelta { base_distance } => entry.checked_base_pack_offset(base_distance)?,
                Header::RefDelta { base_id } => self.offset_of(pack, base_id)?,
                whole => break self.keep((pack, offset), whole.as_kind()?, self.unpack(pack, &entry)?),
            };
            deltas.push((offset, entry));
            offset = base_offset;
        };
        for (offset, entry) in deltas.iter().rev() {
            let bytes = delta::apply(&object.bytes, &self.unpack(pack, entry)?, MAX_OBJECT_SIZE)?;
            object = self.keep((pack, *offset), object.kind, bytes);
        }
        Some(object)
    }

    fn offset_of(&self, pack: usize, id: Id) -> Option<u64> {
        let index = &self.bundles[pack].index;
        index.pack_offset_at_index(index.lookup(id)?).ok()
    }

    fn unpack(&self, pack: usize, entry: &Entry) -> Option<Vec<u8>> {
        let size = usize::try_from(entry.decompressed_size).ok().filter(|&size| size <= MAX_OBJECT_SIZE)?;
        let mut bytes = vec![0; size];
        INFLATE.with_borrow_mut(|inflate| self.bundles[pack].pack.decompress_entry(entry, inflate, &mut bytes)).ok()?;
        Some(bytes)
    }

    fn keep(&self, place: Place, kind: Kind, bytes: Vec<u8>) -> Object {
        let object = Object { kind, bytes: Arc::new(bytes) };
        self.cache().put(place, object.clone());
        object
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A cache in two generations. When the newer is full, it replaces the older. Reading an object from the older
/// generation moves it to the newer, so objects in use survive.
#[derive(Default)]
struct Cache {
    newer: HashMap<Place, Object>,
    newer_bytes: usize,
    older: HashMap<Place, Object>,
}

impl Cache {
    fn get(&mut self, place: Place) -> Option<Object> {
        if let Some(object) = self.newer.get(&place) {
            return Some(object.clone());
        }
        let object = self.older.remove(&place)?;
        self.put(place, object.clone());
        Some(object)
    }

    fn put(&mut self, place: Place, object: Object) {
        /// An estimate of the memory that an entry needs in addition to the object's bytes.
        const OVERHEAD: usize = 128;
        if self.newer_bytes > CACHE_BYTES / 2 {
            self.older = std::mem::take(&mut self.newer);
            self.newer_bytes = 0;
        }
        self.newer_bytes += object.bytes.len() + OVERHEAD;
        self.newer.insert(place, object);
    }
}
