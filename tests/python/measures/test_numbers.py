from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from atwork.measures.numbers import numbers_in
from atwork.measures.page import Page

# Each text, and the values that a reader finds in it.
CASES = {
    "4,189 or 4189 or $4,189.00 or (4,189) or -4189": "4189 4189 4189 4189 4189",
    "$2.31M, 2.31 million, 2,310,000, USD2.31mn": "2310000 2310000 2310000 2310000",
    "12.0% and 12 percent, (12)% and .5 %": "12% 12% 12% 0.5%",
    "2,022 and $2022 but not 2022, 20, 0 or 1900; 21 and 2101": "2022 2022 21 2101",
    "In March 25% of it went at 7.25x for 5 months": "25% 7.25",
    "It cost 5 € or 1.250.000 or 1.234,5, up 9,4 %": "5 1250000 1234.5 9.4%",
    "4 189 000; 250 000; 12\u202f500; 1'000'000; Rs 1,00,000; 2 lakh": (
        "4189000 250000 12500 1000000 100000 200000"
    ),
    "1.2e6, 1.2E+06, 1.2 × 10^6, 1.2 x 10⁶ and 5e-3": "1200000 1200000 1200000 1200000 0.005",
    "It is 2.31\nmillion, or ４２": "2310000 42",
    "salt, 100_000) in AES-128-CBC": "100000",
    "收入为480万": "480",
    # LaTeX
    r"\[ \text{WACC} = 0.6 \times 11.5\% + 0.4\times6.25\,\% \]": "0.6 11.5% 0.4 6.25%",
    r"\$4{,}189{,}000 \approx4,\!189 \quad \(1\,840\,000\) 1~840": "4189000 4189 1840000 1840",
    r"\frac{120}{150} \dfrac{1{,}250}{(1.094)^{5}}": "120 150 1250 1.094",
    r"\boxed{\$2.31\text{ million}} \mathbf{9.4}\% 2.31\,\text{M}": "2310000 9.4% 2310000",
    r"$12$ years to $2030$, at $r = 9.4\%$, from $5 to $10": "9.4% 5 10",
    r"$$12 + FCF_{25} + x_30 = 1.2 \times 10^{6} \tag{45}$$": "1200000",
    r"\begin{array}{cc} 120 & 150 \\ 180 & 210 \end{array}": "120 150 180 210",
    # Markdown and HTML
    "**9.4**%, **$2.31** million, _45_, `67` and 120*150": "9.4% 2310000 45 67 120 150",
    "| Year 1 | 120 |150|\n|--:|--|--|\n| **2** | 4,189 | 25% |": "120 150 4189 25%",
    '<td width="300">4,189</td><td>25</td> 2.31&nbsp;million<sup>34</sup>': "4189 25 2310000",
    "See [the 45 firms](https://a.example/300) and ![](./chart_77.png)": "45",
    # Ranges and lists
    "8-12%, 8 to 12%, between 8 and 12%": "8% 12% 8% 12% 8% 12%",
    "22.5–25.5% and $2.3–2.5 million": "22.5% 25.5% 2300000 2500000",
    "Try 8, 10 or 12%; then 30, 40, and 50 million": "8% 10% 12% 30000000 40000000 50000000",
    "$5-10 a head": "5 10",
    "from 900 to 1.2 million, and in 2023 to 12%": "900 1200000 12%",
    "staff of 45 and 12% margins; at 35, 12% left": "45 12% 35 12%",
    "EBIT × (1 - 21%), Year 3 - 12%": "21% 12%",
    "Flows of [120, 150, 180], ages = [25, 30] and 25,30,35": "120 150 180 25 30 25 30 35",
    "Revenue 120 150 180\nYear 1 120 150\n45\t120": "120 150 180 120 150 45 120",
    # Headings, references and names
    "21. One\n## 3.2 heading\n**2.2 WACC**\n2.3 Terminal value\n- (22) Item\n4.1. Debt": "",
    "2.31 Million is the value.\n2.5 GHz is fast.\n300.\n### 9.4% it is": "2310000 2.5 300 9.4%",
    "Section 3.1, Step 4.2, Fig. 2.5, pp. 45-47, Tables 3.1 and 3.2, §4.2, #42, Eq. (34)": "",
    "The figure 4,189 is in Table 2.1, and step 25% is not": "4189 25%",
    "GPT-4.5, gpt-3.5-turbo, SHA-256, S&P 500, Python 3.11, 401(k), FY2345, v1.22.3, 23ab45": "",
    "30 M&A deals, a sub-30% margin, 12x45 cm": "30 30% 45",
    "At https://a.example/4189 [34] [3, 45] [^27]【44†source】 10.1145/a3576915": "",
    "2023-04-30, 30/04/2023, 31 Dec, March 31, 2023, the 31st, 1990s, 2023-24, 10:45": "",
}


@pytest.mark.parametrize("text", CASES)
def test_numbers_are_read_as_on_the_page(text):
    found = [f"{n.amount.normalize():f}{'%' * n.is_percent}" for n in numbers_in(text)]
    assert found == CASES[text].split()


def test_a_number_keeps_its_place_in_the_original():
    text = r"📈 **So** \[ TV = \$4{,}189 \text{ thousand} \]"
    (number,) = numbers_in(text)
    assert number == (text.index(r"\$"), r"\$4{,}189 \text{ thousand", 4189000, 4189, False, True)


@given(
    st.decimals(21, 10**12, places=2),
    st.sampled_from(["{}", "**{}**", r"\(\mathbf{{{}}}\)", "| {} |", "<b>{}</b>", "${}$", "[{}]"]),
    st.sampled_from([",", "{,}", r"\,", "\u00a0", ""]),
)
def test_markup_does_not_change_a_value(value, wrapping, separator):
    written = wrapping.format(f"{value:,}".replace(",", separator))
    assert [number.amount for number in numbers_in(f"It is {written} in all.")] == [Decimal(value)]


@given(st.text(r"0123456789,. %$\{}*_-eMx[]#" + "\n", max_size=60))
def test_any_text_gives_numbers_in_order_and_in_place(text):
    end = 0
    for number in numbers_in(text):
        assert number.start_char >= end
        end = number.start_char + len(number.written)
        assert text[number.start_char : end] == number.written


def test_commands_and_addresses_are_not_words_on_the_page():
    page = Page(r"\[ \text{Debt} \times \frac{net_debt}{b} \] [Source](https://a.example/times)")
    assert page.text.split() == ["Debt", "×", "net_debt", "b", "[Source]"]
