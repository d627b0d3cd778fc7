// Appended to each file that has probes. A test is known by its method on the stack.
final class PolarisProbeNUMBER {
  private static final java.util.Map<Integer, Integer> HITS = new java.util.HashMap<Integer, Integer>();

  static synchronized void hit(int id) {
    int hits = HITS.containsKey(id) ? HITS.get(id) + 1 : 1;
    // A hot statement is put down to all tests, and then left alone.
    if (hits > 1000) return;
    HITS.put(id, hits);
    String test = "\t";
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (hits == 1000 || type.matches("(org\\.)?(junit|testng)\\..*")) break;
      if (type.matches("(.*\\.)?(Test\\w*|\\w*(Tests?|TestCase|IT))(\\$.*)?"))
        test = type.replaceAll("\\$.*", "").replace('.', '/') + ".java\t" + frame.getMethodName();
    }
    try {
      java.io.OutputStream log = new java.io.FileOutputStream("LOG", true);
      log.write((id + "\t" + test + "\n").getBytes("UTF-8"));
      log.close();
    } catch (java.io.IOException error) {
      throw new IllegalStateException(error);
    }
  }
}
