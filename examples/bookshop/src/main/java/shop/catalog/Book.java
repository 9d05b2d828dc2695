package shop.catalog;

/** A title that the shop sells. Prices are in cents. */
public record Book(String isbn, String title, long price, int grams) {}
