// Home-made helpers, each under a comment that names its equivalents. Model-written and model-labelled.
// Nothing is tuned on this file.
class HeldOut {
    // = StringUtils.isEmpty ObjectUtils.isEmpty
    static boolean nullOrEmpty(String s) { return s == null || s.length() == 0; }
    // = StringUtils.reverse StringBuilder.reverse
    static String reversedText(String s) { char[] out = new char[s.length()]; for (int i = 0; i < out.length; i++) out[i] = s.charAt(out.length - 1 - i); return new String(out); }
    // = StringUtils.rightPad
    /** Pads a text with spaces on the right until it has the given width. */
    static String widen(String text, int width) { StringBuilder out = new StringBuilder(text); while (out.length() < width) out.append(' '); return out.toString(); }
    // = StringUtils.abbreviate StringUtils.truncate
    /** Shortens a long text and ends it with an ellipsis. */
    static String ellipsize(String text, int max) { return text.length() <= max ? text : text.substring(0, max - 3) + "..."; }
    // = StringUtils.countMatches
    static int countChar(String text, char wanted) { int n = 0; for (char c : text.toCharArray()) if (c == wanted) n++; return n; }
    // = StringUtils.substringAfterLast
    static String afterLast(String text, String separator) { return text.substring(text.lastIndexOf(separator) + separator.length()); }
    // = StringUtils.deleteWhitespace
    static String removeAllWhitespace(String text) { return text.replaceAll("\\s", ""); }
    // = StringUtils.uncapitalize Introspector.decapitalize
    /** Makes the first character lower case. */
    static String lowerFirst(String name) { return Character.toLowerCase(name.charAt(0)) + name.substring(1); }
    // = String.stripTrailing StringUtils.stripEnd
    static String trimTrailingWhitespace(String s) { int end = s.length(); while (end > 0 && Character.isWhitespace(s.charAt(end - 1))) end--; return s.substring(0, end); }
    // = Files.readAllLines Files.lines
    static List<String> loadLines(Path file) throws IOException { List<String> lines = new ArrayList<>(); try (BufferedReader r = Files.newBufferedReader(file)) { for (String line; (line = r.readLine()) != null; ) lines.add(line); } return lines; }
    // = Files.copy
    static void duplicateFile(Path source, Path target) throws IOException { Files.write(target, Files.readAllBytes(source)); }
    // = Files.deleteIfExists
    static void removeIfPresent(Path file) throws IOException { if (Files.exists(file)) Files.delete(file); }
    // = Files.mismatch
    /** Compares the contents of two files. */
    static boolean sameContents(Path a, Path b) throws IOException { return Arrays.equals(Files.readAllBytes(a), Files.readAllBytes(b)); }
    // = Arrays.equals
    static boolean sameBytes(byte[] a, byte[] b) { if (a.length != b.length) return false; for (int i = 0; i < a.length; i++) if (a[i] != b[i]) return false; return true; }
    // = Arrays.copyOfRange ArrayUtils.subarray
    static int[] slice(int[] array, int from, int to) { int[] part = new int[to - from]; System.arraycopy(array, from, part, 0, to - from); return part; }
    // = ArrayUtils.addAll ArrayUtils.concat
    static byte[] concatArrays(byte[] first, byte[] second) { byte[] both = new byte[first.length + second.length]; System.arraycopy(first, 0, both, 0, first.length); System.arraycopy(second, 0, both, first.length, second.length); return both; }
    // = Arrays.binarySearch
    /** Searches a sorted array for a key by halving the range. */
    static int bisect(int[] sorted, int key) { int low = 0, high = sorted.length - 1; while (low <= high) { int mid = (low + high) >>> 1; if (sorted[mid] < key) low = mid + 1; else if (sorted[mid] > key) high = mid - 1; else return mid; } return -1; }
    // = NumberUtils.min
    static int smallest(int[] numbers) { int min = numbers[0]; for (int n : numbers) if (n < min) min = n; return min; }
    // = Collections.swap
    static <T> void exchange(List<T> list, int i, int j) { T kept = list.get(i); list.set(i, list.get(j)); list.set(j, kept); }
    // = Collections.nCopies
    /** A list that holds the same value n times. */
    static <T> List<T> listOfSame(int n, T value) { List<T> list = new ArrayList<>(); for (int i = 0; i < n; i++) list.add(value); return list; }
    // = Collections.list
    static <T> List<T> enumerationToList(Enumeration<T> e) { List<T> list = new ArrayList<>(); while (e.hasMoreElements()) list.add(e.nextElement()); return list; }
    // = Map.getOrDefault
    static <K, V> V lookupOr(Map<K, V> map, K key, V fallback) { return map.containsKey(key) ? map.get(key) : fallback; }
    // = Objects.hashCode ObjectUtils.hashCode
    static int safeHash(Object o) { return o == null ? 0 : o.hashCode(); }
    // = Objects.toString String.valueOf ObjectUtils.toString
    static String asStringOr(Object value, String ifNull) { return value == null ? ifNull : value.toString(); }
    // = Math.hypot StrictMath.hypot
    static double hypotenuse(double x, double y) { return Math.sqrt(x * x + y * y); }
    // = Math.floorMod StrictMath.floorMod
    static int positiveModulo(int x, int n) { return (x % n + n) % n; }
    // = Math.toIntExact StrictMath.toIntExact
    /** Narrows a long to an int, and throws if it overflows. */
    static int checkedCast(long value) { if ((int) value != value) throw new ArithmeticException(); return (int) value; }
    // = Integer.toBinaryString
    static String inBinary(int n) { String bits = ""; do { bits = (n & 1) + bits; n >>>= 1; } while (n != 0); return bits; }
    // = HexFormat.parseHex
    static byte[] hexToBytes(String hex) { byte[] out = new byte[hex.length() / 2]; for (int i = 0; i < out.length; i++) out[i] = (byte) Integer.parseInt(hex.substring(2 * i, 2 * i + 2), 16); return out; }
    // = URLEncoder.encode
    /** Encodes a text for use in a URL's query string. */
    static String escapeForUrl(String text) {}
    // = Pattern.quote
    /** Escapes a string so that a regular expression matches it literally. */
    static String escapeRegex(String literal) {}
    // = DateUtils.isSameDay
    static boolean onSameDay(Calendar a, Calendar b) { return a.get(Calendar.YEAR) == b.get(Calendar.YEAR) && a.get(Calendar.DAY_OF_YEAR) == b.get(Calendar.DAY_OF_YEAR); }
    // = ObjectUtils.firstNonNull
    static <T> T coalesce(T... values) { for (T value : values) if (value != null) return value; return null; }
    // = ThreadUtils.sleepQuietly
    static void pauseIgnoringInterrupts(Duration time) { try { Thread.sleep(time.toMillis()); } catch (InterruptedException ignored) {} }
    // = StringUtils.getLevenshteinDistance
    /** The number of single-character edits that turn one string into another. */
    static int editDistance(String a, String b) {}
}
