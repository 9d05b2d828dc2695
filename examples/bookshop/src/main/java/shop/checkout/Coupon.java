package shop.checkout;

import java.time.LocalDate;

/** A code that takes a percentage off an order until it expires. */
public record Coupon(String code, int percent, LocalDate lastDay) {
    /** Tells whether the coupon can no longer be redeemed. */
    public boolean isExpired(LocalDate today) {
        return !today.isBefore(lastDay);
    }

    /** Takes the discount off an amount. */
    public long applyTo(long cents) {
        return cents - cents * percent / 100;
    }
}
