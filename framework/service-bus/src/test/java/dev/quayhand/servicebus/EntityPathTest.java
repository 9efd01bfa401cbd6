package dev.quayhand.servicebus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quayhand.ConfigurationException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntityPathTest {
    @ParameterizedTest
    @CsvSource({
        "orders,orders,,false",
        "shop/eu.orders,shop/eu.orders,,false",
        "orders/$DeadLetterQueue,orders,,true",
        "shop/events/Subscriptions/audit,shop/events,audit,false",
        "events/subscriptions/audit/$deadletterqueue,events,audit,true"
    })
    void takesANameApart(String name, String parent, String subscription, boolean deadLetters) {
        assertThat(EntityPath.parse(name)).isEqualTo(new EntityPath(parent, subscription, deadLetters));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "/a", "a/", "a//b", "a/../b", "a?x=1", "a/subscriptions", "a/subscriptions/b/c", "a/$other"})
    void refusesWhatIsNoName(String name) {
        assertThatThrownBy(() -> EntityPath.parse(name))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining("'" + name + "'");
    }
}
