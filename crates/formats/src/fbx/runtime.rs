//! The functions that ufbx calls in place of a C library. See `.cargo/config.toml`.
//!
//! Each has the contract of its C namesake, which ufbx keeps.
#![expect(unsafe_code, reason = "C calls these with raw pointers")]

use std::{
    alloc::{self, Layout},
    ffi::{CStr, c_char, c_int},
    ptr, slice,
};

macro_rules! maths {
    ($($name:ident = $function:ident($($argument:ident),*),)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),*) -> f64 {
            libm::$function($($argument),*)
        }
    )*};
}

maths! {
    ufbx_sqrt = sqrt(x),
    ufbx_sin = sin(x),
    ufbx_cos = cos(x),
    ufbx_tan = tan(x),
    ufbx_asin = asin(x),
    ufbx_acos = acos(x),
    ufbx_atan = atan(x),
    ufbx_atan2 = atan2(y, x),
    ufbx_pow = pow(x, y),
    ufbx_fmin = fmin(a, b),
    ufbx_fmax = fmax(a, b),
    ufbx_fabs = fabs(x),
    ufbx_copysign = copysign(x, y),
    ufbx_nextafter = nextafter(x, y),
    ufbx_rint = rint(x),
    ufbx_floor = floor(x),
    ufbx_ceil = ceil(x),
}

/// The C library's own round differently, so these stand in for them throughout the program.
#[cfg(ufbx_on_libc)]
mod in_place_of_libc {
    maths! {
        sin = sin(x),
        cos = cos(x),
        tan = tan(x),
        asin = asin(x),
        acos = acos(x),
        atan = atan(x),
        atan2 = atan2(y, x),
        pow = pow(x, y),
    }

    /// GCC makes one call of this from a sine and a cosine.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn sincos(x: f64, sine: *mut f64, cosine: *mut f64) {
        unsafe { (*sine, *cosine) = (libm::sin(x), libm::cos(x)) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_isnan(x: f64) -> c_int {
    x.is_nan().into()
}

/// C allows a null pointer with no bytes, and Rust does not.
unsafe fn bytes<'a>(start: *const u8, count: usize) -> &'a [u8] {
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strlen(text: *const c_char) -> usize {
    unsafe { CStr::from_ptr(text) }.count_bytes()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memmove(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ptr::copy(from, to, count) };
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memcpy(to: *mut u8, from: *const u8, count: usize) -> *mut u8 {
    unsafe { ufbx_memmove(to, from, count) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memset(to: *mut u8, byte: c_int, count: usize) -> *mut u8 {
    unsafe { ptr::write_bytes(to, byte as u8, count) };
    to
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memchr(start: *const u8, byte: c_int, count: usize) -> *const u8 {
    let found = unsafe { bytes(start, count) }.iter().find(|&&own| own == byte as u8);
    found.map_or(ptr::null(), ptr::from_ref)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_memcmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    unsafe { bytes(a, count).cmp(bytes(b, count)) as c_int }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strncmp(a: *const u8, b: *const u8, count: usize) -> c_int {
    let mut pairs = (0..count).map(|index| unsafe { (*a.add(index), *b.add(index)) });
    pairs.find(|&(a, b)| a != b || a == 0).map_or(0, |(a, b)| a.cmp(&b) as c_int)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_strcmp(a: *const u8, b: *const u8) -> c_int {
    unsafe { ufbx_strncmp(a, b, usize::MAX) }
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 16).ok()
}

#[unsafe(no_mangle)]
extern "C" fn ufbx_malloc(size: usize) -> *mut u8 {
    layout(size).map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc(layout) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_realloc(block: *mut u8, old_size: usize, size: usize) -> *mut u8 {
    match layout(old_size).zip(layout(size)) {
        _ if block.is_null() => ufbx_malloc(size),
        Some((old, new)) => unsafe { alloc::realloc(block, old, new.size()) },
        None => ptr::null_mut(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn ufbx_free(block: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !block.is_null()) {
        unsafe { alloc::dealloc(block, layout) };
    }
}
