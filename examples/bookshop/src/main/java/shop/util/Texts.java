package shop.util;

/** Small jobs on strings. */
public final class Texts {
    /** Abbreviates a text to a maximum length, with an ellipsis at the end. */
    public static String abbreviate(String text, int maxLength) {
        return text.length() <= maxLength ? text : text.substring(0, maxLength - 3) + "...";
    }

    /** Formats an amount of cents as a price in euros. */
    public static String formatPrice(long cents) {
        return String.format("%d.%02d EUR", cents / 100, cents % 100);
    }
}
