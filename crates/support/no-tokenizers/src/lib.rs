//! candle always depends on `tokenizers`, to read the vocabularies of language models. It would add
//! a tenth to the first build and to every verdict, so the root `Cargo.toml` puts this in its place.
//!
//! These are the names that candle mentions. No [`Tokenizer`] can be made from them.

#![allow(clippy::new_ret_no_self)]

use std::collections::HashMap;

/// Every name is in every module.
pub mod any {
    pub use crate::*;
}
pub use {
    Part as BPE, Part as ByteLevel, Part as DecoderWrapper, Part as NormalizerWrapper,
    Part as PostProcessorWrapper, Part as PreTokenizerWrapper, Part as TemplateProcessing,
    any as bpe, any as byte_level, any as decoders, any as models, any as normalizers,
    any as pre_tokenizers, any as processors, any as sequence, any as split, any as template,
    any as tokenizer, any as unicode,
};

pub type Vocab = HashMap<String, u32>;
type Result<T> = std::result::Result<T, &'static str>;
const LEFT_OUT: &str = "Polylings builds candle without its tokenizers";

#[derive(Clone, Default)]
pub enum Part {
    #[default]
    Empty,
    Template(Never),
}
pub const NFC: Part = Part::Empty;

#[derive(Clone)]
pub enum Never {}

pub struct Tokenizer(Never);
pub struct Builder;
pub struct Split;
pub struct Sequence;
pub struct AddedToken;
pub enum SplitPattern {
    Regex(String),
}
pub enum SplitDelimiterBehavior {
    Isolated,
}

#[rustfmt::skip]
mod methods {
    use super::*;

    impl Part {
        pub fn new(_: bool, _: bool, _: bool) -> Self { Self::Empty }
        pub fn builder() -> Builder { Builder }
    }
    impl Split {
        pub fn new(_: SplitPattern, _: SplitDelimiterBehavior, _: bool) -> Result<Part> { Err(LEFT_OUT) }
    }
    impl Sequence {
        pub fn new(_: Vec<Part>) -> Part { Part::Empty }
    }
    impl AddedToken {
        pub fn from(_: String, _: bool) -> Self { Self }
    }
    impl Builder {
        pub fn vocab_and_merges(self, _: Vocab, _: Vec<(String, String)>) -> Self { self }
        pub fn unk_token(self, _: String) -> Self { self }
        pub fn byte_fallback(self, _: bool) -> Self { self }
        pub fn ignore_merges(self, _: bool) -> Self { self }
        pub fn special_tokens(self, _: Vec<(String, u32)>) -> Self { self }
        pub fn try_single(self, _: Vec<String>) -> Result<Self> { Err(LEFT_OUT) }
        pub fn try_pair(self, _: Vec<String>) -> Result<Self> { Err(LEFT_OUT) }
        pub fn build(self) -> Result<Never> { Err(LEFT_OUT) }
    }
    impl Tokenizer {
        pub fn new(model: Never) -> Self { Self(model) }
        pub fn with_normalizer(&mut self, _: Option<Part>) -> Result<()> { match self.0 {} }
        pub fn with_pre_tokenizer(&mut self, _: Option<Part>) { match self.0 {} }
        pub fn with_decoder(&mut self, _: Option<Part>) { match self.0 {} }
        pub fn with_post_processor(&mut self, _: Option<Part>) { match self.0 {} }
        pub fn add_special_tokens(&mut self, _: Vec<AddedToken>) -> Result<()> { match self.0 {} }
    }
}
