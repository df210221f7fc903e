//! The hash by which files are named and compared.

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&hmac_sha256::Hash::hash(bytes.as_ref()))
}
