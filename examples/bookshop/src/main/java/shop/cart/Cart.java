package shop.cart;

import java.util.ArrayList;
import java.util.List;
import shop.catalog.Book;

/** The books that a customer is about to buy. */
public class Cart {
    private final List<Book> books = new ArrayList<>();

    public void add(Book book) {
        books.add(book);
    }

    public List<Book> books() {
        return List.copyOf(books);
    }

    /** Adds up the prices, before any discount. */
    public long subtotal() {
        return books.stream().mapToLong(Book::price).sum();
    }
}
