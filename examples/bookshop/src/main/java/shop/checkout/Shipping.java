package shop.checkout;

import shop.cart.Cart;
import shop.catalog.Book;

/** Postage, by the weight of the parcel. */
public class Shipping {
    private static final long FREE_FROM_CENTS = 5000;

    /** Works out the postage for a cart; large orders ship free. */
    public long postage(Cart cart) {
        int grams = cart.books().stream().mapToInt(Book::grams).sum();
        return cart.subtotal() >= FREE_FROM_CENTS ? 0 : 300 + grams / 10;
    }
}
