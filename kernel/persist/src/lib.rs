//! Snapshots and hashes of native state. Both come from a store's one visitor, its serde implementation, so nothing
//! can be in one and missing from the other.

use postcard::ser_flavors::Flavor;
use sente_kernel::{Result, error};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

/// The bytes are for this build only: they carry no version, and are not a stored format.
pub fn snapshot(state: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(state).expect("native state always serializes")
}

pub fn restore<T: DeserializeOwned>(snapshot: &[u8]) -> Result<T> {
    postcard::from_bytes(snapshot).map_err(|cause| error!(BadAsset, "the snapshot is damaged: {cause}"))
}

/// The hash of the bytes that [`snapshot`] would give. Floats count by their bits.
pub fn state_hash(state: &impl Serialize) -> u64 {
    postcard::serialize_with_flavor(state, Hasher(Xxh3::new())).expect("native state always serializes")
}

struct Hasher(Xxh3);

impl Flavor for Hasher {
    type Output = u64;

    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.update(bytes);
        Ok(())
    }

    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0.digest())
    }
}
