// Written on one line before each statement. A test is known by its thread's name.
#[allow(warnings, unused, unused_results, unused_qualifications)]
let _ = {
    extern crate std as polaris_std;
    static POLARIS_HITS: polaris_std::sync::atomic::AtomicUsize = polaris_std::sync::atomic::AtomicUsize::new(1);
    let polaris_hits = POLARIS_HITS.fetch_add(1, polaris_std::sync::atomic::Ordering::Relaxed);
    // A hot statement is put down to all tests, and then left alone.
    if polaris_hits <= 1000 {
        let polaris_thread = polaris_std::thread::current();
        let polaris_test = if polaris_hits < 1000 { polaris_thread.name().unwrap_or("") } else { "" };
        let polaris_line = ["NUMBER\t\t", polaris_test, "\n"].concat();
        let _ = polaris_std::fs::OpenOptions::new().append(true).create(true).open("LOG")
            .and_then(|mut polaris_log| polaris_std::io::Write::write_all(&mut polaris_log, polaris_line.as_bytes()));
    }
};
