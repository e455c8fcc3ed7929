//! What building and starting a program looks like on this operating system.

const IS_MACOS: bool = cfg!(target_os = "macos");

/// Where programs find the system's tools. Homebrew's are among them.
pub const SYSTEM_PATH: &str = match IS_MACOS {
    true => "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin",
    false => "/usr/local/bin:/usr/bin:/bin",
};
/// Where a tool keeps its cache and its settings, under the home folder.
pub const USER_CACHES: &str = if IS_MACOS { "Library/Caches" } else { ".cache" };
pub const USER_SETTINGS: &str = if IS_MACOS { "Library/Application Support" } else { ".config" };
/// Apple's compiler refuses the flags that link the C++ library in.
pub const HAS_STATIC_RUNTIME: bool = !IS_MACOS;
/// Whether the hard limit on the stack is the system's own, which no user can lift.
pub const HAS_FIXED_STACK: bool = IS_MACOS;

const ELF: &[u8] = b"\x7fELF";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";

/// Whether a file that starts so is machine code in this system's format.
pub fn is_native_binary(start: &[u8]) -> bool {
    start.starts_with(if IS_MACOS { MACH_O } else { ELF })
}

/// Whether a native binary is a program, and not an object or a library.
pub fn is_program(binary: &[u8]) -> bool {
    const MH_EXECUTE: [u8; 4] = 2u32.to_le_bytes();
    match IS_MACOS {
        true => binary.get(12..16) == Some(&MH_EXECUTE),
        // An ELF header does not tell, but only a program is started by the C library.
        false => memchr::memmem::find(binary, b"__libc_start_main").is_some(),
    }
}
