package shop.catalog;

import java.util.HashMap;
import java.util.Map;
import shop.util.Messages;

/** How many copies of each book are in the warehouse. */
public class Inventory {
    private final Map<String, Integer> copies = new HashMap<>();

    /** Records a delivery from a publisher. */
    public void restock(Book book, int count) {
        copies.merge(book.isbn(), count, Integer::sum);
    }

    /** Sets copies aside for an order. */
    public void reserve(Book book, int count) {
        int available = copies.getOrDefault(book.isbn(), 0);
        if (available < count) {
            throw new IllegalStateException(Messages.get("inventory.soldOut", book.title()));
        }
        copies.put(book.isbn(), available - count);
    }
}
