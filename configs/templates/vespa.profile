rank-profile tuned inherits default {
    function best_field() {
        expression: max(max({{t}} * bm25(title), bm25(description)), {{b}} * bm25(brand))
    }
    function all_fields() {
        expression: {{t}} * bm25(title) + bm25(description) + {{b}} * bm25(brand)
    }
    first-phase {
        expression {
            ((1 - {{tie}}) * best_field + {{tie}} * all_fields)
            * (1 + {{boost}} * attribute(sales) / (attribute(sales) + {{pivot}}))
            * exp(0 - attribute(age_days) / {{lifetime}})
        }
    }
}
