package shop.checkout;

import java.time.LocalDate;
import shop.cart.Cart;
import shop.catalog.Inventory;
import shop.util.Messages;

/** Turns a cart into an order. */
public class Checkout {
    private final Inventory inventory;
    private final Shipping shipping = new Shipping();

    public Checkout(Inventory inventory) {
        this.inventory = inventory;
    }

    /** Reserves the books and returns the amount to charge. */
    public long placeOrder(Cart cart, Coupon coupon, LocalDate today) {
        if (coupon.isExpired(today)) {
            throw new IllegalArgumentException(Messages.get("checkout.refused", coupon.code()));
        }
        cart.books().forEach(book -> inventory.reserve(book, 1));
        return coupon.applyTo(cart.subtotal()) + shipping.postage(cart);
    }

    /** Shortens a text to a maximum length, ending it with an ellipsis. */
    static String fitOnReceipt(String title, int columns) {
        return title.length() <= columns ? title : title.substring(0, columns - 3) + "...";
    }
}
