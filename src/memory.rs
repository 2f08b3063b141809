//! WebAssembly memory that grows by a share of its size.
//!
//! Rust's allocator asks for only what it needs. Each time, V8 may collect all garbage, so a first
//! fit of a thousand sources would spend most of its time there.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;

const PAGE: usize = 65_536;
/// Room that is never written to costs only addresses. Still, addresses run out at 4 GB.
const MOST_HEADROOM: usize = 64 << 20;

struct Roomy;

#[global_allocator]
static ALLOCATOR: Roomy = Roomy;

#[expect(unsafe_code, reason = "an allocator has no safe interface")]
// SAFETY: every call goes to `System` unchanged.
unsafe impl GlobalAlloc for Roomy {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_headroom(|| unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        with_headroom(|| unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        with_headroom(|| unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn with_headroom(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let (before, block) = (memory_size::<0>(), allocate());
    if memory_size::<0>() > before {
        make_headroom(before);
    }
    block
}

/// `System` keeps what is freed, so one large block, freed at once, serves the next requests.
#[cold]
#[expect(unsafe_code, reason = "an allocator has no safe interface")]
fn make_headroom(pages: usize) {
    let Ok(layout) = Layout::array::<u8>(((pages / 8 + 1) * PAGE).min(MOST_HEADROOM)) else { return };
    // SAFETY: the size is not zero, and the block is freed with the layout that it was made with.
    unsafe {
        let block = std::hint::black_box(System.alloc(layout));
        if !block.is_null() {
            System.dealloc(block, layout);
        }
    }
}
