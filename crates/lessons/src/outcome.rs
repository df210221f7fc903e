//! For an input that a step has to refuse.

use anyhow::Result;
use record::Value;

/// Records only whether a step returned `Ok` or `Err`, since the words of an error are free.
pub fn ok_or_err<T>(result: Result<T>) -> Result<Value> {
    let variant = if result.is_ok() { "Ok" } else { "Err" };
    Ok(Value::Exact(variant.into()))
}
