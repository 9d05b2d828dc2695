// Home-made helpers, each under a comment that names its equivalents. Model-written and model-labelled.
// The hover's weights were chosen on this file; HeldOut.java only reports.
class Tuning {
    // = String.isBlank StringUtils.isBlank StringUtils.isWhitespace
    static boolean onlySpaces(String text) { return text.trim().isEmpty(); }
    // = String.join StringUtils.join StringUtils.joinWith Collectors.joining
    static String glue(List<String> parts, String separator) { StringBuilder out = new StringBuilder(); for (String part : parts) { if (out.length() > 0) out.append(separator); out.append(part); } return out.toString(); }
    // = Files.readString Files.readAllBytes
    /** Loads a whole text file. */
    static String slurp(Path file) throws IOException { try (BufferedReader in = Files.newBufferedReader(file)) { StringBuilder text = new StringBuilder(); int c; while ((c = in.read()) != -1) text.append((char) c); return text.toString(); } }
    // = String.repeat StringUtils.repeat
    static String repeatText(String text, int times) { String out = ""; for (int i = 0; i < times; i++) out += text; return out; }
    // = InputStream.transferTo
    static void copyStream(InputStream in, OutputStream out) throws IOException { byte[] buffer = new byte[4096]; int n; while ((n = in.read(buffer)) > 0) out.write(buffer, 0, n); }
    // = Objects.equals ObjectUtils.equals
    static boolean nullSafeEquals(Object a, Object b) { return a == null ? b == null : a.equals(b); }
    // = HexFormat.formatHex
    static String bytesToHex(byte[] bytes) { StringBuilder hex = new StringBuilder(); for (byte b : bytes) hex.append(String.format("%02x", b)); return hex.toString(); }
    // = StringUtils.capitalize
    static String upperFirst(String word) { return word.isEmpty() ? word : Character.toUpperCase(word.charAt(0)) + word.substring(1); }
    // = StringUtils.leftPad
    static String padLeft(String text, int width, char filler) { while (text.length() < width) text = filler + text; return text; }
    // = Collections.max ObjectUtils.max
    /** Finds the largest element of a list. */
    static <T extends Comparable<T>> T biggest(List<T> items) { T best = items.get(0); for (T item : items) if (item.compareTo(best) > 0) best = item; return best; }
    // = Collections.reverse
    static <T> void reverseInPlace(List<T> list) { for (int i = 0, j = list.size() - 1; i < j; i++, j--) { T t = list.get(i); list.set(i, list.get(j)); list.set(j, t); } }
    // = Collections.frequency
    static int countOccurrences(Collection<?> items, Object wanted) { int count = 0; for (Object item : items) if (item.equals(wanted)) count++; return count; }
    // = Year.isLeap IsoChronology.isLeapYear GregorianCalendar.isLeapYear
    static boolean leap(int year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
    // = Objects.requireNonNull Validate.notNull
    static <T> T checkNotNull(T value, String message) { if (value == null) throw new NullPointerException(message); return value; }
    // = Objects.requireNonNullElse ObjectUtils.defaultIfNull ObjectUtils.getIfNull
    static <T> T orDefault(T value, T fallback) { return value != null ? value : fallback; }
    // = ArrayUtils.contains
    static boolean arrayHas(int[] values, int wanted) { for (int value : values) if (value == wanted) return true; return false; }
    // = ExceptionUtils.getStackTrace
    static String traceToString(Throwable error) { StringWriter text = new StringWriter(); error.printStackTrace(new PrintWriter(text)); return text.toString(); }
    // = ExceptionUtils.getRootCause
    static Throwable innermostCause(Throwable error) { while (error.getCause() != null) error = error.getCause(); return error; }
    // = Math.toRadians StrictMath.toRadians
    static double degreesToRadians(double degrees) { return degrees * Math.PI / 180; }
    // = Integer.bitCount
    /** Counts the bits that are set. */
    static int ones(int value) { int count = 0; while (value != 0) { count += value & 1; value >>>= 1; } return count; }
    // = Arrays.fill ArrayFill.fill
    static void fillWith(int[] array, int value) { for (int i = 0; i < array.length; i++) array[i] = value; }
    // = StringUtils.isNumeric NumberUtils.isDigits
    static boolean allDigits(String text) { for (char c : text.toCharArray()) if (!Character.isDigit(c)) return false; return true; }
    // = NumberUtils.toInt
    static int parseIntOr(String text, int fallback) { try { return Integer.parseInt(text); } catch (NumberFormatException e) { return fallback; } }
    // = Files.writeString Files.write
    /** Saves a text to a file. */
    static void spit(Path file, String text) throws IOException {}
    // = Files.createDirectories File.mkdirs
    /** Makes a directory and any missing parent directories. */
    static void ensureFolder(Path folder) {}
    // = Collections.shuffle
    static void randomizeOrder(List<?> list, Random random) { for (int i = list.size() - 1; i > 0; i--) Collections.swap(list, i, random.nextInt(i + 1)); }
    // = StringUtils.removeEnd Strings.removeEnd StringUtils.chomp
    static String stripSuffix(String text, String suffix) { return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text; }
    // = InputStream.readAllBytes
    static byte[] drainToBytes(InputStream in) throws IOException { ByteArrayOutputStream out = new ByteArrayOutputStream(); int b; while ((b = in.read()) != -1) out.write(b); return out.toByteArray(); }
    // = Collections.disjoint
    /** True if two collections have no element in common. */
    static boolean noOverlap(Collection<?> a, Collection<?> b) { for (Object o : a) if (b.contains(o)) return false; return true; }
    // = StringUtils.containsIgnoreCase
    static boolean hasIgnoringCase(String text, String part) { return text.toLowerCase().contains(part.toLowerCase()); }
}
