package shop.util;

import java.text.MessageFormat;
import java.util.ResourceBundle;

/** Texts for customers. */
public final class Messages {
    private static final ResourceBundle BUNDLE = ResourceBundle.getBundle("shop.messages");

    /** Looks a message up and fills in its arguments. */
    public static String get(String key, Object... arguments) {
        return MessageFormat.format(BUNDLE.getString(key), arguments);
    }
}
