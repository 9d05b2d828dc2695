package shop.cart;

import shop.catalog.Book;

public class CartTest {
    public static void main(String[] arguments) {
        Cart cart = new Cart();
        cart.add(new Book("1", "Emma", 900, 300));
        assert cart.subtotal() == 900;
    }
}
