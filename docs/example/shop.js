const products = [
  { id: "mug", name: "Blue mug", price: 9.5, stock: 3 },
  { id: "tea", name: "Green tea", price: 4.25, stock: 10 },
];
const cart = [];
let paid = false;

const total = () => cart.reduce((sum, line) => sum + line.price * line.quantity, 0);
const refuse = (code, message) => ({ error: { code, message } });

function render() {
  const items = cart.map((line) => Object.assign(document.createElement("li"), { textContent: `${line.quantity} × ${line.id}` }));
  document.querySelector("#cart").replaceChildren(...items);
  document.querySelector("#total").textContent = paid ? "Paid" : `${total()} euros`;
}

// Only the person pays: there is a button, and no tool.
document.querySelector("#pay").onclick = () => {
  paid = cart.length > 0;
  render();
};

document.modelContext.registerTool({
  name: "search_products",
  description: "Finds products whose name contains the query. Returns the id, price and stock of each.",
  inputSchema: {
    type: "object",
    properties: { query: { type: "string", description: "A word of the product's name." } },
    required: ["query"],
  },
  annotations: { readOnlyHint: true },
  execute: ({ query = "" }) => products.filter((product) => product.name.toLowerCase().includes(query.toLowerCase())),
});

document.modelContext.registerTool({
  name: "add_to_cart",
  description: "Puts a product in the cart. Returns the cart and its total. The person pays.",
  inputSchema: {
    type: "object",
    properties: {
      product_id: { type: "string", description: "An id from search_products." },
      quantity: { type: "integer", minimum: 1, description: "How many to add." },
    },
    required: ["product_id", "quantity"],
  },
  execute({ product_id, quantity }) {
    const product = products.find(({ id }) => id === product_id);
    if (!product) return refuse("NOT_FOUND", "There is no such product. Call search_products.");
    if (!Number.isInteger(quantity) || quantity < 1) return refuse("INVALID_INPUT", "The quantity must be 1 or more.");
    if (quantity > product.stock) return refuse("OUT_OF_STOCK", `Only ${product.stock} left.`);
    product.stock -= quantity;
    cart.push({ id: product.id, quantity, price: product.price });
    render();
    return { cart, total: total() };
  },
});

document.modelContext.registerTool({
  name: "get_cart",
  description: "Returns the cart, its total, and whether the person has paid.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true },
  execute: () => ({ cart, total: total(), paid }),
});

render();
