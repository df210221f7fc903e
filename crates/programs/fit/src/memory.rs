//! Ends with a message when memory runs out, where Rust would abort.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    io::{self, Write},
    process,
};

const MESSAGE: &str = "error: there is not enough memory for this file. Close other programs, or \
                       save a copy with fewer rows or only the columns that you fit.\n";

struct Polite;

#[global_allocator]
static ALLOCATOR: Polite = Polite;

fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // Writing to stderr allocates nothing.
        let _ = io::stderr().write_all(MESSAGE.as_bytes());
        process::exit(2);
    }
    block
}

// SAFETY: every call goes to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Polite {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
