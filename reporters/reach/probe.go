// Appended to each file that has probes. A test is known by its function on the stack.
var polarisLockNUMBER polaris_sync.Mutex
var polarisHitsNUMBER = map[int]int{}

func polarisProbeNUMBER(id int) {
	polarisLockNUMBER.Lock()
	polarisHitsNUMBER[id]++
	hits := polarisHitsNUMBER[id]
	polarisLockNUMBER.Unlock()
	// A hot statement is put down to all tests, and then left alone.
	if hits > 1000 {
		return
	}
	var stack [256]uintptr
	frames := polaris_runtime.CallersFrames(stack[:polaris_runtime.Callers(2, stack[:])])
	test := "\t"
	for more := hits < 1000; more; {
		var frame polaris_runtime.Frame
		frame, more = frames.Next()
		names := polaris_strings.Split(frame.Function[polaris_strings.LastIndex(frame.Function, "/")+1:]+".", ".")
		if polaris_strings.HasSuffix(frame.File, "_test.go") {
			test = frame.File + "\t" + names[1]
		}
	}
	if log, err := polaris_os.OpenFile("LOG", polaris_os.O_WRONLY|polaris_os.O_APPEND|polaris_os.O_CREATE, 0644); err == nil {
		log.WriteString(polaris_strconv.Itoa(id) + "\t" + test + "\n")
		log.Close()
	}
}
