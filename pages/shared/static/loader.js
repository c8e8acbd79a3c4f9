// Streamlit takes a component's script as one string. This one hands over to a real module.
export default function ({ data, parentElement }) {
  import(new URL(data.url, location.origin).href).then((module) => module.mount(parentElement, data));
}
