//! The cache of the objects that packed deltas build on.

use gix_object::Kind;
use gix_odb::cache::PackCache;
use gix_pack::cache::lru::MemoryCappedHashmap;
use gix_pack::cache::{DecodeEntry, Id as PackId};

/// The total size of the caches. Each thread gets an equal share.
const TOTAL_BYTES: usize = 48 << 20;
/// A cache keeps nothing until it has been offered this many objects. A small commit reads a few objects once each, so
/// copying their bases would only cost time.
const OFFERS_TO_PASS_OVER: usize = 128;

struct DeltaCache {
    offers: usize,
    kept: MemoryCappedHashmap,
}

/// Returns a function that makes the cache for one of `threads` threads.
pub fn maker(threads: usize) -> impl Fn() -> Box<PackCache> {
    move || Box::new(DeltaCache { offers: 0, kept: MemoryCappedHashmap::new(TOTAL_BYTES / threads) })
}

impl DecodeEntry for DeltaCache {
    fn put(&mut self, pack: PackId, offset: u64, content: &[u8], kind: Kind, packed_size: usize) {
        self.offers += 1;
        if self.offers > OFFERS_TO_PASS_OVER {
            self.kept.put(pack, offset, content, kind, packed_size);
        }
    }

    fn get(&mut self, pack: PackId, offset: u64, content: &mut Vec<u8>) -> Option<(Kind, usize)> {
        self.kept.get(pack, offset, content)
    }
}
